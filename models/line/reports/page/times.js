// Durations, and moments of a run, as people read them.

function timeUnit(seconds) {
  if (seconds >= 3 * 3600) return { name: "h", seconds: 3600 };
  return seconds >= 300 ? { name: "min", seconds: 60 } : { name: "s", seconds: 1 };
}

function timeText(seconds, digits = { maximumSignificantDigits: 4 }) {
  const unit = timeUnit(seconds);
  return `${(seconds / unit.seconds).toLocaleString("en", digits)} ${unit.name}`;
}

// `2026-03-02 06:00:00.000`, by the plant's own clock. `start` is the date of time 0.
const dateText = (start, time) => new Date(Math.round(1000 * (start + time))).toISOString().slice(0, -1).replace("T", " ");

// A date if the plant has a start, and otherwise the time since 0.
const momentText = (start, time) => (start === undefined ? timeText(time, { maximumFractionDigits: 3 }) : dateText(start, time).slice(0, 19));

// What turns a linear axis, whose values are in `unit`, into one of dates with round ticks.
function dateAxis(start, unit) {
  const steps = [1, 5, 15, 30, 60, 300, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400];
  const stepOf = ({ min, max, chart }) => {
    const least = ((max - min) * unit.seconds) / Math.max(2, chart.width / 130);
    return steps.find((step) => step >= least) ?? 86400 * Math.ceil(least / 86400);
  };
  return {
    title: { display: false },
    afterBuildTicks(scale) {
      const step = stepOf(scale);
      scale.ticks = [];
      for (let date = step * Math.ceil((start + scale.min * unit.seconds) / step); date - start <= scale.max * unit.seconds; date += step) {
        scale.ticks.push({ value: (date - start) / unit.seconds });
      }
    },
    ticks: {
      maxRotation: 0,
      callback(value) {
        const [day, time] = dateText(start, value * unit.seconds).split(" ");
        return [time.slice(0, stepOf(this) < 60 ? 8 : 5), day];
      },
    },
  };
}

const timeAxis = (start, unit, more = {}) => axis(`time (${unit.name})`, { ...more, ...(start === undefined ? {} : dateAxis(start, unit)) });
