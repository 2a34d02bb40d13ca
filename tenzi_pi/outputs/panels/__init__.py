"""Sends each seat's frames to its OLED panel, over I2C or SPI."""
