// Where a recorded run stands: playing, scrubbing, single steps and the word under the pointer.
// It only picks among frames that the server computed (nlp/ui/vectors/frames.py).

const HALF_FLOATS = Float32Array.from({ length: 65536 }, (_, bits) => {
  const exponent = (bits >> 10) & 31, fraction = (bits & 1023) / 1024;
  return (bits >> 15 ? -1 : 1) * (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - 15);
});
const FRAMES_A_SECOND = { normal: 10, fast: 60 };
const SLOW_MILLISECONDS = 900;

function unpack({ facts, sizes, half, numbers }) {
  const text = atob(numbers), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const halves = half && new Uint16Array(bytes.buffer);
  const all = half ? new Float32Array(halves.length).map((_, at) => HALF_FLOATS[halves[at]]) : new Float32Array(bytes.buffer);
  let end = 0;
  const fields = () => Object.entries(sizes).map(([name, size]) => [name, all.subarray(end, (end += size))]);
  return facts.map((fact) => ({ ...fact, ...Object.fromEntries(fields()) }));
}

export class Player {
  playing = false;
  speed = "normal";
  word = null; // Under the pointer.
  #fed = null; // The server's forward pass of that word, for each run.
  #exact = null; // While stepping: each run's frames before and after its step.
  #updated = false;
  #turn = 0; // Counts jumps, so that an answer to an older question is dropped.
  #feeding = false;
  #steps = Promise.resolve();

  /** `call(name, data)` asks the server; `onChange` is told whenever there is something new to draw. */
  constructor(lesson, call, onChange) {
    Object.assign(this, { call, onChange });
    this.runs = lesson.runs.map((run) => Object.assign(run, { frames: unpack(run.frames) }));
    this.last = this.position = this.runs[0].frames.length - 1;
  }

  get atEnd() {
    return this.#exact ? this.#updated && this.#exact.every(([, after], index) => after.step === this.runs[index].length)
      : this.position >= this.last;
  }

  /** Whether the next step is an update, the forward pass being on screen. */
  get beforeUpdate() {
    return !this.atEnd && !this.#updated;
  }

  /** What to draw for one run. Between two frames only the map's points glide. */
  moment(index) {
    const shared = { word: this.word, fed: this.#fed?.[index], ended: this.atEnd && !this.#exact };
    if (this.#exact) {
      const [frame, after] = this.#exact[index], weights = this.#updated ? after : frame;
      return { ...shared, frame, weights, next: weights, blend: 0, updated: this.#updated };
    }
    const { frames } = this.runs[index], at = Math.floor(this.position), frame = frames[at];
    return { ...shared, frame, weights: frame, next: frames[Math.min(at + 1, this.last)], blend: this.position - at };
  }

  seek(position) {
    this.#turn++;
    this.position = position;
    this.#exact = null;
    this.#updated = false;
    this.#changed();
  }

  pause() {
    this.playing = false;
    clearTimeout(this.timer);
    cancelAnimationFrame(this.animation);
    if (!this.#exact) this.position = Math.floor(this.position);
    this.onChange();
  }

  play() {
    this.pause();
    if (this.atEnd) this.seek(0);
    this.playing = true;
    let then;
    const glide = (now) => {
      const frames = (Math.min(now - (then ?? now), 100) / 1000) * FRAMES_A_SECOND[this.speed];
      then = now;
      this.seek(Math.min(this.last, this.position + frames));
      if (this.atEnd) this.pause();
      else this.animation = requestAnimationFrame(glide);
    };
    const crawl = () => {
      const timer = (this.timer = setTimeout(async () => {
        await this.step();
        if (this.atEnd) this.pause();
        else if (this.playing && this.timer === timer && this.speed === "slow") crawl();
      }, SLOW_MILLISECONDS));
    };
    if (this.speed === "slow") crawl();
    else this.animation = requestAnimationFrame(glide);
    this.onChange();
  }

  /** Forward pass, then update, then the next example's forward pass. Quick clicks wait their turn. */
  step() {
    return (this.#steps = this.#steps.then(async () => {
      if (this.atEnd) return this.seek(0);
      if (!this.#exact || this.#updated) {
        const turn = this.#turn, onward = this.#updated;
        const steps = this.#shownSteps().map((step, index) => Math.min(step, this.runs[index].length - 1));
        const packed = await this.call("step", { steps });
        if (!packed || turn !== this.#turn) return;
        this.#exact = packed.map(unpack);
        this.#updated = !onward;
        this.position = this.runs[0].frames.findLastIndex((frame) => frame.step <= steps[0]);
      } else this.#updated = true;
      this.#changed();
    }));
  }

  point(word) {
    if (word === this.word) return;
    this.word = word;
    if (word === null) this.#fed = null;
    this.#changed();
  }

  #shownSteps() {
    return this.runs.map((_, index) => this.moment(index).weights.step);
  }

  #changed() {
    this.onChange();
    if (!this.#feeding) this.#feed();
  }

  /** One question at a time, until the answer is for the word and the step on screen. */
  async #feed() {
    this.#feeding = true;
    while (this.word !== null) {
      const word = this.word, steps = this.#shownSteps(), asked = `${word} ${steps}`;
      if (this.#fed?.asked === asked) break;
      const answers = await this.call("feed", { steps, word });
      if (!answers || this.word === null) break;
      this.#fed = Object.assign(answers.map((answer) => ({ ...answer, word })), { asked });
      this.onChange();
    }
    this.#feeding = false;
  }
}
