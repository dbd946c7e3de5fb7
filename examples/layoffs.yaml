Layoff:
  description: A company cuts jobs.
  examples: [laid off, job cuts, redundancies]
  roles:
    Company: who cuts the jobs
    Jobs: {description: how many jobs go, kind: number}
    Place: where the jobs are cut
Recall:
  description: A company calls back a faulty product.
  examples: [recalled, recall, pulled]
  roles:
    Company: who recalls it
    Product: {description: what is recalled, several: true}
