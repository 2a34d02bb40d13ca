// Plays the box's own notes as a square wave, which is how its piezo sounds.

let audio, playing;

// Browsers allow sound only after a gesture.
for (const type of ["keydown", "pointerup"]) {
  addEventListener(type, () => (audio ??= new AudioContext()).resume());
}

/**
 * Plays notes of [hertz, milliseconds], where 0 Hz is a rest, in place of any that are playing.
 * `amplitude` is 1 at the box's highest volume.
 */
export function sound(notes, amplitude) {
  if (audio?.state !== "running") return;
  playing?.stop();
  const volume = new GainNode(audio, { gain: 0 });
  playing = new OscillatorNode(audio, { type: "square" });
  playing.connect(volume).connect(audio.destination);
  let at = audio.currentTime;
  for (const [hertz, milliseconds] of notes) {
    if (hertz) playing.frequency.setValueAtTime(hertz, at);
    volume.gain.setValueAtTime(hertz ? 0.03 * amplitude : 0, at);
    at += milliseconds / 1000;
  }
  playing.start();
  playing.stop(at);
}
