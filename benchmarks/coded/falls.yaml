Fall:
  description: A worker falls from a height.
  examples: [fell, fall, falling]
  per: document
  roles:
    Height: {description: how many feet the worker fell, kind: number}
    Origin: what the worker fell from
    Injury: which injury the worker suffered
    Occupation: the worker's job or trade
