"""Pictures and captions of traces: matplotlib, without Qt or pyplot."""
