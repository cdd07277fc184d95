import type { VNode } from 'preact';
import { LineChart } from '../line-chart.tsx';
import { Figures, ReportPage, Section } from '../report-page.tsx';
import { Facts } from '../tables.tsx';
import { seriesColor } from '../theme.ts';
import { RobotFigure } from './robot-figure.tsx';
import type { RobotData } from './scene.ts';

type Measure = 'best' | 'mean' | 'replicators';
type Generations = readonly Record<'generation' | Measure, number>[];

interface RobotProps {
  robot: RobotData;
  genome?: readonly number[];
}

interface EvolutionReportProps {
  summary: string;
  settings: Record<string, string | number>;
  generations: Generations;
  top: readonly RobotProps[];
}

const CAVEAT =
  'Fitness 1 means that a copy of the robot fits in its reach: necessary for self-replication, not proof of it.';

function curve(generations: Generations, measure: Measure) {
  return generations.map((row) => ({ x: row.generation, y: row[measure] }));
}

export function FitnessChart({ generations }: { generations: Generations }): VNode {
  const series = (['best', 'mean'] as const).map((label) => ({ label, points: curve(generations, label) }));
  return (
    <LineChart title="Fitness by generation" xLabel="generation" yLabel="fitness" yIncludes={[0, 1]} series={series} />
  );
}

function RobotDetails({ robot, genome }: RobotProps): VNode {
  return (
    <>
      <RobotFigure robot={robot} />
      {genome && <p class="note">Genome: {genome.join(' ')}</p>}
    </>
  );
}

export function RobotReport(props: RobotProps): VNode {
  return (
    <ReportPage title="A modular robot" subtitle={CAVEAT}>
      <Section title="Reach, copy and states">
        <RobotDetails {...props} />
      </Section>
    </ReportPage>
  );
}

export function EvolutionReport({ summary, settings, generations, top }: EvolutionReportProps): VNode {
  return (
    <ReportPage title="Evolution of modular robots" subtitle={`${summary} ${CAVEAT}`}>
      <Facts facts={settings} />
      <Figures>
        <FitnessChart generations={generations} />
        <LineChart
          title="Replicators by generation"
          xLabel="generation"
          yLabel="robots with fitness 1"
          yIncludes={[0]}
          series={[{ points: curve(generations, 'replicators'), color: seriesColor(2) }]}
        />
      </Figures>
      {top.map((entry, index) => (
        <Section key={index} title={`Robot ${index + 1}`}>
          <RobotDetails {...entry} />
        </Section>
      ))}
    </ReportPage>
  );
}
