"""Editing for readers: costs and rules on the search for a summary.

``editor`` runs the search from an ``opening``. ``judge`` doubts sentences, from their ``cues``, and
``costs`` turns its doubts and the cluster's ``terms`` into costs. ``review`` applies rules to what
gets chosen: ``passages`` says which text is usable (``boilerplate``, ``quotations``, ``layout``,
``style``), and ``speakers``, ``answers`` and ``namesakes`` what must come with it. ``strays`` finds
unrelated documents, ``copies`` what each pick displaced, and ``word_forms`` more words for a query.
"""
