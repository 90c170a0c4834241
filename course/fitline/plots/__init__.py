"""The lessons' static figures, one module per lesson. They draw what they are given."""
