"""What words stand for: dates, numbers and names. Nothing here imports torch."""
