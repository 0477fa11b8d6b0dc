"""Questions put to a study. Each is a frozen value, and `inquiry(study)` answers it.

None changes what the study later learns, and importing one loads no compiler.
"""
