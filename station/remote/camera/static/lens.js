// The phone's back camera: its pictures, and its focus and exposure where the browser lets a page hold them.
const WANTED = { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };
const MAX_SIDE = 1920;
const QUALITY = 0.85;
const STALLED_MS = 3000;
const LOOK_MS = 1500;
const DRIFTED_LOOKS = 4; // a hand is gone sooner than this, and a lamp is not
// Each automatic, and the settings that it chooses.
const MODES = {
  focusMode: ["focusDistance"],
  exposureMode: ["exposureTime", "iso"],
  whiteBalanceMode: ["colorTemperature"],
};
const WORDS = { focusMode: "focus", exposureMode: "exposure", whiteBalanceMode: "colour" };
const NO_CAMERA = {
  NotAllowedError: "Allow this page to use the camera, in the browser's settings for it.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "Another app is using the camera. Close it.",
};
const alike = (one, other) => one > 0.8 * other && one < 1.25 * other;

export class Lens {
  note = "";
  #video;
  #track;
  #canvas = document.createElement("canvas");
  #phase; // free, settling, proving, held or unable
  #level;
  #width;
  #spoilt = false;
  #drifted;
  #lookAt;

  constructor(video) {
    this.#video = video;
  }

  async open() {
    if (this.#track?.readyState === "live") return;
    try {
      this.#video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
    } catch (fault) {
      const words = NO_CAMERA[fault.name] ?? `The camera cannot be opened: ${fault.message}`;
      throw Object.assign(new Error(words), { waitMs: STALLED_MS });
    }
    [this.#track] = this.#video.srcObject.getVideoTracks();
    this.#enter("free");
  }

  close() {
    this.#track?.stop();
  }

  // Never the same frame twice: a camera that has stopped must not pass for a still table.
  async picture() {
    const [video, canvas, track] = [this.#video, this.#canvas, this.#track];
    await new Promise((done, fail) => {
      const timer = setTimeout(() => {
        track.stop();
        fail(new Error("The camera has stopped. Starting it again…"));
      }, STALLED_MS);
      video.requestVideoFrameCallback(() => done(clearTimeout(timer)));
    });
    const scale = Math.min(1, MAX_SIDE / Math.max(video.videoWidth, video.videoHeight));
    const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d", { alpha: false, willReadFrequently: true }).drawImage(video, 0, 0, width, height);
    const angle = ((screen.orientation?.angle ?? window.orientation ?? 0) + 360) % 360;
    return { at: Date.now(), angle, jpeg: await new Promise((done) => canvas.toBlob(done, "image/jpeg", QUALITY)) };
  }

  // Called after each picture. While the phone is being aimed, its automatics run.
  keep(fixed) {
    if (!fixed && this.#phase !== "free") this.#release("free");
    if (!fixed || Date.now() < this.#lookAt) return;
    this.#lookAt = Date.now() + LOOK_MS;
    const level = this.#brightness();
    if (this.#phase === "free") {
      this.#enter("settling");
    } else if (this.#phase === "settling") {
      [this.#level, this.#width] = [level, this.#canvas.width];
      this.#hold();
    } else if (this.#phase === "proving") {
      // A browser may forget the size when it is asked for a lock. The camera is then opened anew, and left alone.
      this.#spoilt = this.#canvas.width !== this.#width;
      if (this.#spoilt) this.close();
      // Some cameras report other settings than they use, so the picture has to prove the lock.
      if (alike(level, this.#level)) this.#enter("held");
      else this.#release("unable");
    } else if (this.#phase === "held") {
      this.#drifted = alike(level, this.#level) ? 0 : this.#drifted + 1;
      if (this.#drifted >= DRIFTED_LOOKS) this.#release("settling");
    }
  }

  #enter(phase) {
    [this.#phase, this.#drifted, this.#lookAt] = [phase, 0, Date.now() + LOOK_MS];
    const held = `Locked: ${this.#lockable().map((mode) => WORDS[mode]).join(", ")}.`;
    const notes = { held, unable: "This phone chooses its own focus and exposure." };
    this.note = notes[phase] ?? "";
  }

  #lockable() {
    const offered = (!this.#spoilt && this.#track.getCapabilities?.()) || {};
    return Object.keys(MODES).filter((mode) => offered[mode]?.includes("manual"));
  }

  #hold() {
    const now = this.#track.getSettings();
    const chosen = (mode) => Object.fromEntries(MODES[mode].filter((key) => now[key]).map((key) => [key, now[key]]));
    const advanced = this.#lockable().map((mode) => ({ [mode]: "manual", ...chosen(mode) }));
    this.#enter(advanced.length ? "proving" : "unable");
    if (advanced.length) this.#track.applyConstraints({ advanced }).catch(() => this.#enter("unable"));
  }

  #release(phase) {
    const advanced = this.#lockable().map((mode) => ({ [mode]: "continuous" }));
    if (advanced.length) this.#track.applyConstraints({ advanced }).catch(console.warn);
    this.#enter(phase);
  }

  #brightness() {
    const { data } = this.#canvas.getContext("2d").getImageData(0, 0, this.#canvas.width, this.#canvas.height);
    const STRIDE = 4 * 101;
    let sum = 0;
    for (let green = 1; green < data.length; green += STRIDE) sum += data[green];
    return sum / (data.length / STRIDE);
  }
}
