Recall:
  description: A food product is taken off the market.
  examples: [recalls, recalled, withdrawn, alert]
  per: document
  roles:
    Product: which product is recalled
    Hazard: what the product contains or is contaminated with
