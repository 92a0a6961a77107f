"""From files of notes to claims."""
