"""From mentions to records, within documents and across them. Nothing here imports torch."""
