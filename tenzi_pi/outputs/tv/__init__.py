"""Shows every seat's panel on a television, through the kernel's framebuffer, and sounds there."""

SERVICE_CONSOLE = 9  # login prompts keep to the first six, and a new card's wizard to the eighth
CHECK_EVERY_S = 0.5  # for a screen that has come, gone or changed
