// SPDX-License-Identifier: MIT
/*
 * A Pi 4's two HDMI ports, as far as sound goes. As in vc4_hdmi.c, each is a sound card that takes
 * only IEC958 subframes, cannot be opened without a screen, and plays on if that is pulled out.
 * snd-aloop and snd-dummy refuse that format.
 *
 * The parameter `screen` is the port that has one: 1, 2, or 0 for neither. Whatever reaches the
 * screen is kept in debugfs, as hdmi-sink-1 or hdmi-sink-2, apart from long silences.
 */
#include <drm/drm_sysfs.h>
#include <linux/debugfs.h>
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>
#include <sound/core.h>
#include <sound/pcm.h>

#define CAPACITY SZ_16M
#define AUDIBLE 0x0fffe000 /* the sample's bits, apart from the lowest of 16 */
#define QUIET_PERIODS_KEPT 4

static int screen;
module_param(screen, int, 0644);

static struct port {
	int number, quiet_periods;
	bool running;
	struct device connector;
	struct hrtimer timer;
	struct snd_pcm_substream *stream;
	snd_pcm_uframes_t position;
	struct debugfs_blob_wrapper heard;
} ports[2];

static const struct snd_pcm_hardware hardware = {
	.info = SNDRV_PCM_INFO_MMAP | SNDRV_PCM_INFO_MMAP_VALID | SNDRV_PCM_INFO_INTERLEAVED,
	.formats = SNDRV_PCM_FMTBIT_IEC958_SUBFRAME_LE,
	.rates = SNDRV_PCM_RATE_32000 | SNDRV_PCM_RATE_44100 | SNDRV_PCM_RATE_48000,
	.rate_min = 32000, .rate_max = 48000,
	.channels_min = 2, .channels_max = 8,
	.periods_min = 2, .periods_max = UINT_MAX,
	.period_bytes_min = 16, .period_bytes_max = SZ_64K,
	.buffer_bytes_max = SZ_512K,
};

static ktime_t period_of(struct snd_pcm_runtime *runtime)
{
	return runtime->period_size * NSEC_PER_SEC / runtime->rate;
}

static enum hrtimer_restart play_period(struct hrtimer *timer)
{
	struct port *port = container_of(timer, struct port, timer);
	struct snd_pcm_runtime *runtime = port->stream->runtime;
	u32 *words = (u32 *)(runtime->dma_area + frames_to_bytes(runtime, port->position));
	size_t size = frames_to_bytes(runtime, runtime->period_size);

	if (!port->running)
		return HRTIMER_NORESTART;
	port->quiet_periods++;
	for (size_t word = 0; word < size / 4; word++)
		if (words[word] & AUDIBLE)
			port->quiet_periods = 0;
	if (screen == port->number && port->quiet_periods <= QUIET_PERIODS_KEPT &&
	    port->heard.size + size <= CAPACITY) {
		memcpy(port->heard.data + port->heard.size, words, size);
		smp_store_release(&port->heard.size, port->heard.size + size);
	}
	port->position = (port->position + runtime->period_size) % runtime->buffer_size;
	snd_pcm_period_elapsed(port->stream);
	hrtimer_forward_now(timer, period_of(runtime));
	return HRTIMER_RESTART;
}

static int sink_open(struct snd_pcm_substream *stream)
{
	struct port *port = stream->private_data;

	if (screen != port->number)
		return -ENOTSUPP;
	port->stream = stream;
	stream->runtime->hw = hardware;
	return snd_pcm_hw_constraint_integer(stream->runtime, SNDRV_PCM_HW_PARAM_PERIODS);
}

static int sink_trigger(struct snd_pcm_substream *stream, int command)
{
	struct port *port = stream->private_data;

	port->running = command == SNDRV_PCM_TRIGGER_START;
	if (port->running)
		hrtimer_start(&port->timer, period_of(stream->runtime), HRTIMER_MODE_REL_SOFT);
	return 0;
}

static int sink_sync_stop(struct snd_pcm_substream *stream)
{
	struct port *port = stream->private_data;

	hrtimer_cancel(&port->timer);
	port->position = 0;
	return 0;
}

static snd_pcm_uframes_t sink_pointer(struct snd_pcm_substream *stream)
{
	return ((struct port *)stream->private_data)->position;
}

static const struct snd_pcm_ops ops = {
	.open = sink_open, .close = sink_sync_stop, .prepare = sink_sync_stop,
	.trigger = sink_trigger, .sync_stop = sink_sync_stop, .pointer = sink_pointer,
};

static bool has_screen(struct device *connector)
{
	return screen == container_of(connector, struct port, connector)->number;
}

static ssize_t status_show(struct device *connector, struct device_attribute *_, char *text)
{
	return sysfs_emit(text, has_screen(connector) ? "connected\n" : "disconnected\n");
}

static ssize_t enabled_show(struct device *connector, struct device_attribute *_, char *text)
{
	return sysfs_emit(text, has_screen(connector) ? "enabled\n" : "disabled\n");
}

static DEVICE_ATTR_RO(status);
static DEVICE_ATTR_RO(enabled);
static struct attribute *connector_attrs[] = { &dev_attr_status.attr, &dev_attr_enabled.attr, NULL };
ATTRIBUTE_GROUPS(connector);

static int __init add_port(struct port *port, int index)
{
	struct platform_device *parent = platform_device_register_simple("hdmi-sink", index, NULL, 0);
	struct snd_card *card;
	struct snd_pcm *pcm;
	char name[16];

	port->number = index + 1;
	port->heard.data = vmalloc(CAPACITY);
	if (IS_ERR(parent) || !port->heard.data ||
	    snd_card_new(&parent->dev, -1, NULL, THIS_MODULE, 0, &card) ||
	    snd_pcm_new(card, "MAI PCM i2s-hifi-0", 0, 1, 0, &pcm))
		return -ENODEV;
	hrtimer_init(&port->timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_SOFT);
	port->timer.function = play_period;
	pcm->private_data = port;
	snd_pcm_set_ops(pcm, SNDRV_PCM_STREAM_PLAYBACK, &ops);
	snd_pcm_set_managed_buffer_all(pcm, SNDRV_DMA_TYPE_VMALLOC, NULL, 0, 0);
	strscpy(card->driver, "vc4-hdmi");
	sprintf(card->shortname, "vc4-hdmi-%d", index); /* the kernel makes the card's id from this */

	sprintf(name, "hdmi-sink-%d", port->number);
	debugfs_create_blob(name, 0444, NULL, &port->heard);
	port->connector.groups = connector_groups;
	dev_set_name(&port->connector, "card9-HDMI-A-%d", port->number);
	return snd_card_register(card) ?: drm_class_device_register(&port->connector);
}

static int __init sink_init(void)
{
	return add_port(&ports[0], 0) ?: add_port(&ports[1], 1);
}
module_init(sink_init);

MODULE_DESCRIPTION("Two HDMI sound cards that record what is played on them");
MODULE_LICENSE("Dual MIT/GPL");
