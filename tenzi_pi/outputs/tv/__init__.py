"""Shows every seat's panel on a television, through the kernel's framebuffer."""

SERVICE_CONSOLE = 8  # login prompts keep to the first six
