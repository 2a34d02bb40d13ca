// SPDX-License-Identifier: MIT
/*
 * /dev/i2c-1: a bus with a panel at 0x3c and a multiplexer at 0x70. Unlike i2c-stub it takes
 * plain I2C messages. Each write becomes a line, "ADDRESS HEX", in debugfs; reads give zeros.
 */
#include <linux/debugfs.h>
#include <linux/i2c.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#define CAPACITY SZ_16M
#define PANEL 0x3c
#define MULTIPLEXER 0x70

static struct debugfs_blob_wrapper transcript;

/* The bus lock keeps writers apart. A full transcript stops growing. */
static void note(const struct i2c_msg *message)
{
	char *line = transcript.data + transcript.size;
	size_t length = strlen("3c \n") + 2 * message->len;

	if (transcript.size + length > CAPACITY)
		return;
	hex_byte_pack(line, message->addr);
	line[2] = ' ';
	bin2hex(line + 3, message->buf, message->len);
	line[length - 1] = '\n';
	smp_store_release(&transcript.size, transcript.size + length);
}

static int transfer(struct i2c_adapter *adapter, struct i2c_msg *messages, int count)
{
	struct i2c_msg *message;

	for (message = messages; message < messages + count; message++) {
		if (message->addr != PANEL && message->addr != MULTIPLEXER)
			return -EREMOTEIO; /* what a Pi says when nothing answers */
		if (message->flags & I2C_M_RD)
			memset(message->buf, 0, message->len);
		else
			note(message);
	}
	return count;
}

static u32 functionality(struct i2c_adapter *adapter)
{
	return I2C_FUNC_I2C | I2C_FUNC_SMBUS_EMUL;
}

static const struct i2c_algorithm algorithm = {
	.master_xfer = transfer,
	.functionality = functionality,
};

static struct i2c_adapter adapter = {
	.name = "i2c-sink",
	.nr = 1,
	.algo = &algorithm,
	.owner = THIS_MODULE,
};

static int __init sink_init(void)
{
	transcript.data = vmalloc(CAPACITY);
	if (!transcript.data)
		return -ENOMEM;
	debugfs_create_blob("i2c-sink", 0444, NULL, &transcript);
	return i2c_add_numbered_adapter(&adapter);
}
module_init(sink_init);

MODULE_DESCRIPTION("An I2C bus that records what is written to it");
MODULE_LICENSE("Dual MIT/GPL");
