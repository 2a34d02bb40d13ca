// SPDX-License-Identifier: MIT
/*
 * Jumper wires for the simulated chip. To join output 14 to input 27, and 15 to 23:
 *
 *	echo 14,27,15,23 >/sys/module/jumpers/parameters/wires
 *
 * The input is low while its output is driven low, whatever its bias, and otherwise pulled up.
 */
#include <linux/gpio/driver.h>
#include <linux/module.h>
#include <linux/pinctrl/pinconf-generic.h>

#define LINES 58

static unsigned int wires[16], ends;
module_param_array(wires, uint, &ends, 0644);

static struct gpio_chip unwired; /* the simulator's own callbacks */
static DECLARE_BITMAP(grounded, LINES);

static int set_config(struct gpio_chip *chip, unsigned int line, unsigned long config)
{
	if (pinconf_to_config_param(config) == PIN_CONFIG_BIAS_PULL_UP && test_bit(line, grounded))
		return 0;
	return unwired.set_config(chip, line, config);
}

static void conduct(struct gpio_chip *chip, unsigned int output, bool high)
{
	enum pin_config_param pull = high ? PIN_CONFIG_BIAS_PULL_UP : PIN_CONFIG_BIAS_PULL_DOWN;

	for (unsigned int end = 0; end + 1 < ends; end += 2) {
		unsigned int input = wires[end + 1];

		if (wires[end] != output || input >= LINES)
			continue;
		assign_bit(input, grounded, !high);
		unwired.set_config(chip, input, pinconf_to_config_packed(pull, 1));
	}
}

static void set(struct gpio_chip *chip, unsigned int line, int value)
{
	unwired.set(chip, line, value);
	conduct(chip, line, value);
}

static int direction_output(struct gpio_chip *chip, unsigned int line, int value)
{
	int error = unwired.direction_output(chip, line, value);

	conduct(chip, line, value);
	return error;
}

static int direction_input(struct gpio_chip *chip, unsigned int line)
{
	int error = unwired.direction_input(chip, line);

	conduct(chip, line, true);
	return error;
}

static int __init jumpers_init(void)
{
	struct gpio_device *device = gpio_device_find_by_label("pinctrl-bcm2711");
	struct gpio_chip *chip;

	if (!device)
		return -ENODEV;
	chip = gpio_device_get_chip(device);
	unwired = *chip;
	chip->set = set;
	chip->set_multiple = NULL; /* gpiolib then calls set for each line */
	chip->set_config = set_config;
	chip->direction_output = direction_output;
	chip->direction_input = direction_input;
	return 0;
}
module_init(jumpers_init);

MODULE_DESCRIPTION("Joins outputs of the simulated GPIO chip to its inputs");
MODULE_LICENSE("Dual MIT/GPL");
