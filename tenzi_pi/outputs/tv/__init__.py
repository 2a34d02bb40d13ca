"""Shows every seat's panel on a television, through the kernel's framebuffer."""

SERVICE_CONSOLE = 8  # login prompts keep to the first six
CHECK_EVERY_S = 0.5  # for a screen that has come, gone or changed
