"""The standard controls: their roles, the menus, entering a move, and faulty inputs."""
