"""The search for a certificate: polynomial rows go in, and summands for the kernel come out."""
