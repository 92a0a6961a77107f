"""The limits on input. Each is far above what real notes need."""

FILE_BYTES = 2_000_000
NOTEBOOK_BYTES = 30_000_000
"""A notebook is mostly pictures. Its Markdown cells together are held to `FILE_BYTES`."""
INPUT_FILES = 1_000
INPUT_DEPTH = 20
INPUT_CHARACTERS = 5_000_000
"""Of a file and all that it inputs."""
BRACE_DEPTH = 100
BLOCK_DEPTH = 40
CALL_TOKENS = 50_000
"""What one macro call may expand to, with the calls inside it."""
EXPANDED_TOKENS = 1_000_000
"""What all the macro calls of a document may expand to."""
OPTION_TOKENS = 300
"""The length of an argument that a bracket or another delimiter ends."""
