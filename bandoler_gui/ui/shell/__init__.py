"""The main window and its frame: menus, toolbar, docks, start page, opening and exporting."""
