"""The parts of the inbox, and the other views of what the data say to the expert."""
