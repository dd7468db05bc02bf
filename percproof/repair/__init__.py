"""More evidence on a failed step: the edits that mend it."""
