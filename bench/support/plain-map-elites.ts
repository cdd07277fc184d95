interface Elite {
  genes: number[];
  performance: number;
}

/** The baseline: the notebook's rules as anyone would first write them, on one thread, with no collision check. */
export function plainMapElites(evaluations: number): { cells: number; meanPerformance: number } {
  const eliteOfCell = new Map<number, number>();
  const elites: Elite[] = [];
  for (let evaluation = 0; evaluation < evaluations; evaluation++) {
    const genes =
      evaluation < 400
        ? Array.from({ length: 8 }, Math.random)
        : elites[Math.floor(Math.random() * elites.length)].genes.map(mutate);
    let [heading, x, y, sum] = [0, 0, 0, 0];
    for (const gene of genes) {
      heading += Math.PI * (gene - 0.5);
      x += (0.62 / 8) * Math.sin(heading);
      y += (0.62 / 8) * Math.cos(heading);
      sum += gene;
    }
    let performance = 0;
    for (const gene of genes) performance -= (gene - sum / 8) ** 2 / 8;
    const cell = Math.trunc(((x + 0.7) / 0.7) * 100) * 200 + Math.trunc(((y + 0.7) / 0.7) * 100);
    const index = eliteOfCell.get(cell);
    if (index === undefined) eliteOfCell.set(cell, elites.push({ genes, performance }) - 1);
    else if (performance > elites[index].performance) elites[index] = { genes, performance };
  }
  const total = elites.reduce((sum, { performance }) => sum + performance, 0);
  return { cells: elites.length, meanPerformance: total / elites.length };
}

function mutate(gene: number): number {
  if (Math.random() >= 0.125) return gene;
  const r = Math.random();
  const step = r < 0.5 ? (2 * r) ** (1 / 11) - 1 : 1 - (2 * (1 - r)) ** (1 / 11);
  return Math.min(1, Math.max(0, gene + step));
}
