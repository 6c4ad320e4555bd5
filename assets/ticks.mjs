// Round places along an axis, and their labels. Each is [share of the axis, label].
const DAY = 86_400_000;
const minus = (text) => text.replace(/(^|e)-/g, "$1−");

export function ticks(axis, low, high, most) {
  const found = axis.levels.length ? levels(axis.levels, most * 2.5) : KINDS[axis.kind](low, high, Math.max(most, 2));
  return found.map(([at, label]) => [(at - low) / (high - low), label]).filter(([share]) => share >= 0 && share <= 1);
}

export function roundStep(width, most) {
  const power = 10 ** Math.floor(Math.log10(width / most));
  return power * [1, 2, 5, 10].find((factor) => width / (power * factor) <= most * 1.15);
}

function multiples(low, high, step) {
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step) - first + 1;
  return count > 0 && count < 50 ? Array.from({ length: count }, (_, i) => (first + i) * step) : [];
}

function levels(names, most) {
  const every = Math.ceil(names.length / most);
  return names.map((name, place) => [place, name]).filter(([place]) => place % every === 0);
}

const KINDS = {
  number(low, high, most) {
    const step = roundStep(high - low, most);
    const size = Math.max(Math.abs(low), Math.abs(high));
    const digits = (unit) => Math.min(Math.max(-Math.floor(Math.log10(step / unit) + 1e-9), 0), 16);
    const [unit, suffix] = step >= 1e5 && size >= 1e6 ? [1e6, "M"] : step >= 1e3 && size >= 1e4 ? [1e3, "k"] : [1, ""];
    const label = (at) => {
      if (Math.abs(at) < step / 1e6) return "0";
      if (size >= 1e10 || size < 1e-3)
        return at.toExponential(digits(10 ** Math.floor(Math.log10(size)))).replace("+", "");
      return (at / unit).toFixed(digits(unit)) + suffix;
    };
    return multiples(low, high, step).map((at) => [at, minus(label(at))]);
  },

  log(low, high, most) {
    const places = multiples(
      low,
      high,
      high - low < 1.5 ? roundStep(high - low, most) : Math.ceil((high - low) / most),
    );
    return places.map((at) => [at, minus(String(Number((10 ** at).toPrecision(2))))]);
  },

  date(low, high, most) {
    const days = (high - low) / (most * 0.7);
    const text = (at, from, to) => new Date(Math.round(at * DAY)).toJSON()?.slice(from, to).replace("T", " ") ?? "";
    if (days < 0.6) {
      const seconds = [1, 10, 60, 300, 900, 3600, 10800, 21600, 43200, 86400].find((each) => each >= days * 86400);
      return multiples(low, high, seconds / 86400).map((at) => [
        at,
        text(at, seconds > 7200 ? 5 : 11, seconds < 60 ? 19 : 16),
      ]);
    }
    if (days < 20) return multiples(low, high, Math.ceil(days)).map((at) => [at, text(at, 0, 10)]);
    const months = [1, 2, 3, 6].find((each) => each * 30 >= days) ?? 12 * Math.ceil(roundStep(days / 365, 1));
    const starts = multiples(low / 30.44 - 2, high / 30.44 + 2, months).map((month) => Date.UTC(1970, month) / DAY);
    return starts.map((at) => [at, text(at, 0, months < 12 ? 7 : 4)]);
  },
};
