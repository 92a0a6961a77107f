"""What each sentence does: which declare, define, assume and assert, and how far each premise reaches."""
