import type { VNode } from 'preact';
import { Figure, headingHeight } from '../figure.tsx';
import { Legend, type LegendEntry, legendHeight, swatchMark } from '../legend.tsx';
import { GRID, INK, MUTED, PAPER, RULE, seriesColor } from '../theme.ts';
import {
  describeOmission,
  describeScore,
  type RobotData,
  reachScenes,
  type Scene,
  type SceneCell,
  stateScenes,
} from './scene.ts';

const WIDTH = 720;
const MARGIN = 12;
const INNER_WIDTH = WIDTH - 2 * MARGIN;
const GAP = 16;
const CAPTION_HEIGHT = 18;
const REACH_COLOR = '#b5e3d2';
const [SWIVEL_COLOR, MAGNET_COLOR] = [seriesColor(0), seriesColor(1)];

/** A block in a unit square about the origin. */
function BlockMark({ type, isFirst, isEffector, sticksOut }: Partial<NonNullable<SceneCell['block']>>): VNode {
  const magnet = isEffector ? { fill: MAGNET_COLOR, letter: PAPER } : { fill: PAPER, letter: MAGNET_COLOR };
  const fill = type === 'E' ? magnet.fill : type === 'N' ? RULE : SWIVEL_COLOR;
  return (
    <g stroke-width={0.09} opacity={sticksOut ? 0.3 : undefined}>
      <rect
        x={-0.4}
        y={-0.4}
        width={0.8}
        height={0.8}
        rx={0.1}
        fill={fill}
        stroke={type === 'E' ? MAGNET_COLOR : fill}
      />
      {type === '/' && <path d="M-.4,.4L.4,-.4" stroke={PAPER} />}
      {type === '\\' && <path d="M-.4,-.4L.4,.4" stroke={PAPER} />}
      {type === 'E' && <path d="M.16,-.22H-.14V.22H.16M-.14,0H.12" fill="none" stroke={magnet.letter} />}
      {isFirst && <rect x={-0.43} y={-0.43} width={0.86} height={0.86} rx={0.12} fill="none" stroke={INK} />}
    </g>
  );
}

const LEGEND: LegendEntry[] = [
  ...Object.entries({
    normal: { type: 'N' },
    swivel: { type: '/' },
    'end-effector': { type: 'E', isEffector: true },
    'idle magnet': { type: 'E' },
    'first block': { type: 'N', isFirst: true },
    'out of reach': { type: 'N', sticksOut: true },
  }).map(([label, block]) => ({
    label,
    mark: (
      <g transform="scale(15)">
        <BlockMark {...block} />
      </g>
    ),
  })),
  { label: 'reach', mark: swatchMark(REACH_COLOR) },
];

function Grid({ scene: { columns, rows, cells }, cell }: { scene: Scene; cell: number }): VNode {
  const lines = [
    ...Array.from({ length: columns + 1 }, (_, column) => `M${column},0V${rows}`),
    ...Array.from({ length: rows + 1 }, (_, row) => `M0,${row}H${columns}`),
  ];
  const reach = cells.filter(({ inReach }) => inReach).map(({ column, row }) => `M${column},${row}h1v1h-1z`);
  return (
    <g transform={`translate(0,${CAPTION_HEIGHT}) scale(${cell})`}>
      {reach.length > 0 && <path d={reach.join('')} fill={REACH_COLOR} />}
      <path d={lines.join('')} stroke={GRID} stroke-width={0.04} />
      {cells.map(
        ({ column, row, block }) =>
          block && (
            <g key={`${column},${row}`} transform={`translate(${column + 0.5},${row + 0.5})`}>
              <BlockMark {...block} />
            </g>
          ),
      )}
    </g>
  );
}

/** Scenes of one size in rows from `top` down: at least `across` in a row, with cells of at most `largest` pixels. */
function gallery(scenes: Scene[], top: number, across: number, largest: number): { nodes: VNode[]; bottom: number } {
  if (scenes.length === 0) return { nodes: [], bottom: top };
  const { columns, rows } = scenes[0];
  const fitting = ((INNER_WIDTH + GAP) / across - GAP) / Math.max(columns, rows);
  const cell = Math.min(largest, Math.floor(fitting * 10) / 10);
  const width = Math.max(columns * cell, 64) + GAP;
  const height = Math.ceil(rows * cell) + CAPTION_HEIGHT + GAP;
  const perRow = Math.floor((INNER_WIDTH + GAP) / width);
  const nodes = scenes.map((scene, index) => (
    <g
      key={scene.caption}
      transform={`translate(${Math.round(MARGIN + (index % perRow) * width)},${top + Math.floor(index / perRow) * height})`}
    >
      <text y={12} fill={MUTED}>
        {scene.caption}
      </text>
      <Grid scene={scene} cell={cell} />
    </g>
  ));
  return { nodes, bottom: top + Math.ceil(scenes.length / perRow) * height };
}

/** A robot's reach, the copy placed in it, and its states. */
export function RobotFigure({ robot }: { robot: RobotData }): VNode {
  const heading = { title: describeScore(robot.score), subtitle: describeOmission(robot) };
  const reach = gallery(reachScenes(robot), headingHeight(heading), 2, 32);
  const states = gallery(stateScenes(robot), reach.bottom, 4, 20);
  return (
    <Figure width={WIDTH} height={states.bottom + legendHeight(LEGEND, INNER_WIDTH) + MARGIN} {...heading}>
      {reach.nodes}
      {states.nodes}
      <Legend entries={LEGEND} x={MARGIN} y={states.bottom} width={INNER_WIDTH} />
    </Figure>
  );
}
