# Company news: deals, jobs, products and money. Sums of money are text, which keeps their currency.
Acquisition:
  description: A company buys or merges with another.
  examples: [acquired, bought, takeover, merger, acquisition, buyout]
  roles:
    Buyer: the company that buys
    Target: the company or unit that is bought
    Seller: who sells it
    Price: what price is paid
Layoff:
  description: A company cuts jobs.
  examples: [laid off, job cuts, redundancies, layoffs, shed, axed]
  roles:
    Company: the company that cuts the jobs
    Jobs: {description: how many jobs are cut, kind: number}
    Place: {description: where the jobs are cut, several: true}
Product launch:
  description: A company brings out a new product or service.
  examples: [launched, unveiled, introduced, released, launch, debut]
  roles:
    Company: the company that launches it
    Product: the new product or service
    Place: where it is launched
Recall:
  description: A company calls back a faulty product.
  examples: [recalled, recall, withdrew, pulled from shelves]
  roles:
    Company: the company that recalls it
    Product: {description: what is recalled, several: true}
    Fault: what is wrong with it
Results:
  description: A company reports a profit, a loss or its sales.
  examples: [posted, earned, profit, loss, earnings, revenue]
  roles:
    Company: the company that reports
    Amount: what profit or loss it made
    Period: the quarter or year that the figure covers
Funding:
  description: A company raises money from investors or lenders.
  examples: [raised, invested, funding round, investment, loan, bailout]
  roles:
    Company: the company that gets the money
    Investor: {description: who provides the money, several: true}
    Amount: what sum is raised
Contract:
  description: A company wins an order or signs a deal to supply another.
  examples: [ordered, order, contract, awarded, supply deal]
  roles:
    Supplier: the company that will supply
    Customer: who places the order
    Goods: {description: what is ordered, several: true}
    Value: what the deal is worth
Appointment:
  description: Someone is given a senior job at a company.
  examples: [appointed, named, hired, promoted, appointment, takes over]
  roles:
    Person: who gets the job
    Position: the job
    Company: the employer
Departure:
  description: A senior manager leaves a company.
  examples: [resigned, stepped down, retired, ousted, resignation, quit]
  roles:
    Person: who leaves
    Position: the job that they leave
    Company: the employer
Bankruptcy:
  description: A company cannot pay its debts and fails or seeks protection.
  examples: [bankruptcy, went bankrupt, insolvency, collapsed, liquidation, Chapter 11]
  roles:
    Company: the company that fails
    Debt: what sum it owes
