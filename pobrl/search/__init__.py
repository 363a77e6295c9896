"""A search for the best whole summary, where the agents alone would pick one sentence at a time.

``appraisal`` asks a method what any set of sentences is worth, ``draft`` keeps the value of one set
as sentences come and go, and ``moves`` improves it.
"""
