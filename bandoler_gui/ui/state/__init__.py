"""What the window knows, shared by its parts: the study, the selection and the actions."""
