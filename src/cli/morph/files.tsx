import { writeFigure, writeReport } from '../../figures/render.ts';
import type { Analysis, Evolution, Genome } from '../../morphology/index.ts';
import { EvolutionReport, FitnessChart, RobotReport } from '../../plots/morphology/reports.tsx';
import { RobotFigure } from '../../plots/morphology/robot-figure.tsx';
import type { DrawingOptions } from './drawing-options.ts';

export interface DrawnRobot {
  robot: Analysis;
  genome?: Genome;
}

export async function writeRobotFiles({ figure, report }: DrawingOptions, drawn: DrawnRobot): Promise<void> {
  if (figure) await writeFigure(figure, <RobotFigure robot={drawn.robot} />);
  if (report) await writeReport(report, <RobotReport {...drawn} />);
}

export async function writeEvolutionFiles(
  { figure, curve, report }: DrawingOptions,
  { settings, generations }: Evolution,
  summary: string,
  top: readonly DrawnRobot[],
): Promise<void> {
  if (figure) await writeFigure(figure, <RobotFigure robot={top[0].robot} />);
  if (curve) await writeFigure(curve, <FitnessChart generations={generations} />);
  if (report) await writeReport(report, <EvolutionReport {...{ summary, settings, generations, top }} />);
}
