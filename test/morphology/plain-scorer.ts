// The rules of docs/morphology.md, word for word, on arrays, Map and Set. It shares no code with the real scorer,
// which the tests hold equal to it and the benchmark times against it.

type Cell = [x: number, y: number];
export interface PlainBlock {
  x: number;
  y: number;
  type: string;
}

const [UP, RIGHT, DOWN, LEFT]: Cell[] = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];
const FACES = [UP, RIGHT, DOWN, LEFT];
const HALVES: Record<string, Cell[][]> = {
  '/': [
    [UP, LEFT],
    [DOWN, RIGHT],
  ],
  '\\': [
    [UP, RIGHT],
    [DOWN, LEFT],
  ],
};

const key = ([x, y]: Cell): number => x * 4096 + y;
const around = ([x, y]: Cell, faces = FACES): Cell[] => faces.map(([dx, dy]) => [x + dx, y + dy]);
const quarter = (gene: number): number => Math.min(3, Math.floor(4 * gene));
const occupants = (state: Cell[]): Map<number, number> => new Map(state.map((cell, block) => [key(cell), block]));

export function plainDecode(genome: readonly number[]): PlainBlock[] {
  const blocks = new Map<number, PlainBlock>();
  let cursor: Cell = [0, 0];
  for (let index = 0; index + 1 < genome.length; index += 2) {
    cursor = around(cursor)[quarter(genome[index])];
    const type = 'N/\\E'[quarter(genome[index + 1])];
    if (!blocks.has(key(cursor))) blocks.set(key(cursor), { x: cursor[0], y: cursor[1], type });
  }
  return [...blocks.values()];
}

function side(state: Cell[], at: Map<number, number>, pivot: number, faces: Cell[]): Set<number> {
  const blocks = new Set<number>();
  const add = (cell: Cell): void => {
    const block = at.get(key(cell));
    if (block !== undefined && block !== pivot) blocks.add(block);
  };
  around(state[pivot], faces).forEach(add);
  for (const block of blocks) around(state[block]).forEach(add);
  return blocks;
}

function move(state: Cell[], at: Map<number, number>, pivot: number, cut: string) {
  const [one, other] = HALVES[cut].map((faces) => side(state, at, pivot, faces));
  if (one.size === 0 || other.size === 0 || [...one].some((block) => other.has(block))) return undefined;
  const moving = Math.min(...one) < Math.min(...other) ? other : one;
  const [px, py] = state[pivot];
  const next = state.map(([x, y], block): Cell => {
    if (!moving.has(block)) return [x, y];
    return cut === '/' ? [px - (y - py), py - (x - px)] : [px + (y - py), py + (x - px)];
  });
  for (const block of moving) {
    for (const cell of [next[block], ...around(next[block])]) {
      const met = at.get(key(cell));
      if (met !== undefined && met !== pivot && !moving.has(met)) return undefined;
    }
  }
  return { next, moving };
}

export function plainScore(robot: readonly PlainBlock[]) {
  if (robot.length === 0) return { blocks: 0, states: 0, reach: 0, fitness: 0 };
  const first = robot.map(({ x, y }): Cell => [x, y]);
  const states = new Map([[first.map(key).join(), first]]);
  const effectors = new Set<number>();
  for (const state of states.values()) {
    const at = occupants(state);
    robot.forEach(({ type }, pivot) => {
      const legal = type in HALVES ? move(state, at, pivot, type) : undefined;
      if (!legal) return;
      for (const block of legal.moving) if (robot[block].type === 'E') effectors.add(block);
      states.set(legal.next.map(key).join(), legal.next);
    });
  }

  const reach = new Set<number>();
  for (const state of states.values()) {
    const at = occupants(state);
    for (const cell of [...effectors].flatMap((block) => around(state[block]))) {
      const touched = around(cell).map((neighbour) => at.get(key(neighbour)));
      if (!at.has(key(cell)) && touched.every((block) => block === undefined || effectors.has(block))) {
        reach.add(key(cell));
      }
    }
  }

  let most = 0;
  for (const state of states.values()) {
    const inside = new Map<number, number>();
    for (const cell of state.map(key)) {
      for (const target of reach) {
        const count = (inside.get(target - cell) ?? 0) + 1;
        inside.set(target - cell, count);
        most = Math.max(most, count);
      }
    }
  }
  return { blocks: robot.length, states: states.size, reach: reach.size, fitness: most / robot.length };
}
