import type { Score } from "loupe";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [320, 180, 42, 296, 10, 144];

const COSTS = { tokens: "Mean tokens a trial", ms: "Median milliseconds a trial" } as const;

/** Each variant's accuracy, with its interval, against what it costs. */
export function Plots({ all }: { all: Score[] }) {
  const costs = (["tokens", "ms"] as const).filter((cost) => all.some((score) => score[cost] !== undefined));
  if (all.length < 2 || costs.length === 0) return null;
  return (
    <figure class="plots">
      <div class="columns">
        {costs.map((cost) => (
          <Plot key={cost} all={all} cost={cost} />
        ))}
      </div>
      <figcaption class="row">
        {all.map(({ name }, i) => (
          <small key={i}>
            <b>{i + 1}</b> {name}
          </small>
        ))}
      </figcaption>
    </figure>
  );
}

function Plot({ all, cost }: { all: Score[]; cost: keyof typeof COSTS }) {
  const most = Math.max(2, ...all.map((score) => score[cost] ?? 0));
  const step = 2 * 10 ** Math.floor(Math.log10(most / 2));
  const end = Math.ceil(most / step) * step;
  const x = (value: number) => LEFT + ((RIGHT - LEFT) * value) / end;
  const y = (share: number) => BOTTOM - (BOTTOM - TOP) * share;
  return (
    <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`Accuracy against ${COSTS[cost].toLowerCase()}`}>
      {[0, 0.5, 1].map((part) => (
        <g key={part} class="axis">
          <path d={`M${LEFT} ${y(part)}H${RIGHT}`} />
          <text x={LEFT - 6} y={y(part) + 4} text-anchor="end">
            {100 * part} %
          </text>
          <text x={x(part * end)} y={BOTTOM + 16}>
            {part * end}
          </text>
        </g>
      ))}
      <text x={x(end / 2)} y={HEIGHT - 4}>
        {COSTS[cost]}
      </text>
      {all.map(({ name, accuracy, interval: [low = 0, high = 0] = [], comparison, figures, [cost]: value }, i) =>
        accuracy === undefined || value === undefined ? null : (
          <g key={i} class="point" data-verdict={comparison?.verdict} transform={`translate(${x(value)})`}>
            <title>{`${name}: ${figures[0]} (${figures[1]}) at ${Math.round(value)}`}</title>
            <path d={`M-3 ${y(low)}h6M0 ${y(low)}V${y(high)}M-3 ${y(high)}h6`} />
            <circle cy={y(accuracy)} r={7} />
            <text y={y(accuracy) + 3.5}>{i + 1}</text>
          </g>
        ),
      )}
    </svg>
  );
}
