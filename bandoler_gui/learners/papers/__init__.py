"""The twelve learners of the 1999 and 2004 papers, and their parts."""
