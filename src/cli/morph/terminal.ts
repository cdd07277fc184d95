import {
  describeOmission,
  type RobotData,
  reachScenes,
  type Scene,
  type SceneCell,
  stateScenes,
} from '../../plots/morphology/scene.ts';

const GAP = '    ';

export const KEY = 'N normal   / \\ swivel   E electromagnet   + reach   x block of the copy that is out of reach';

function letterOf({ block }: SceneCell): string {
  if (!block) return '+';
  return block.sticksOut ? 'x' : block.type;
}

function linesOf({ caption, columns, rows, cells }: Scene): string[] {
  const grid = Array.from({ length: rows }, () => Array<string>(columns).fill('.'));
  for (const cell of cells) grid[cell.row][cell.column] = letterOf(cell);
  return [caption, ...grid.map((row) => row.join(' '))];
}

/** Scenes of one size, as many in a row as the terminal has room for. */
function sideBySide(scenes: readonly Scene[]): string[] {
  const panels = scenes.map(linesOf);
  const width = Math.max(0, ...panels.flatMap((lines) => [lines[0].length, lines[1].length]));
  const perRow = Math.max(1, Math.floor(((process.stdout.columns || 100) + GAP.length) / (width + GAP.length)));
  return Array.from({ length: Math.ceil(panels.length / perRow) }, (_, index) => {
    const row = panels.slice(index * perRow, (index + 1) * perRow);
    const joined = row[0].map((_, line) => row.map((panel) => panel[line].padEnd(width)).join(GAP));
    return joined.map((line) => line.trimEnd()).join('\n');
  });
}

/** Paragraphs that show the robot in its states. */
export function drawStates(robot: RobotData): string[] {
  const omission = describeOmission(robot);
  return [...(omission ? [`${omission}:`] : []), ...sideBySide(stateScenes(robot))];
}

/** Paragraphs that show the reach and the copy. */
export function drawReach(robot: RobotData): string[] {
  return sideBySide(reachScenes(robot));
}
