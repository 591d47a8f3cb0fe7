/** What became of a scan: it counted, it counted but wants a look, or it did not count. */
export interface Verdict {
  kind: 'counted' | 'warning' | 'missed';
  text: string;
}

export const counts = (text: string, warning?: string): Verdict =>
  warning ? { kind: 'warning', text: `${text}. ${warning}` } : { kind: 'counted', text };

export const misses = (text: string): Verdict => ({ kind: 'missed', text });

const TONES = {
  counted: { hertz: 1320, seconds: 0.08 },
  warning: { hertz: 660, seconds: 0.3 },
  missed: { hertz: 200, seconds: 0.6 },
};

let audio: AudioContext | undefined;

/** The person scanning is looking at the boxes. */
export function sound(kind: Verdict['kind']): void {
  const { hertz, seconds } = TONES[kind];
  audio ??= new AudioContext();
  void audio.resume();
  const tone = new OscillatorNode(audio, { type: 'square', frequency: hertz });
  tone.connect(new GainNode(audio, { gain: 0.15 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + seconds);
}
