import { range } from 'd3-array';
import type { VNode } from 'preact';
import { VERSION } from '../../platform/package.ts';
import { Figures, ReportPage, Section } from '../plots/report-page.tsx';
import { DistanceChart, TrialFigure } from '../plots/run-figures.tsx';
import { RunFacts, TrialTable } from '../plots/run-tables.tsx';
import { Table } from '../plots/tables.tsx';
import { counted, outcomeWords, pointWords, runName } from '../plots/words.ts';
import { performanceFigure, priorFigure, truthFigure } from './archive-figures.tsx';
import { writeReport } from './render.ts';
import { type RunSource, runMaps } from './run-maps.ts';

/** A report draws this many trials at most, so that it stays a file that can be mailed. Its tables hold them all. */
const MOST_DRAWN_TRIALS = 100;
/** Three maps fit across the page. */
const SIDE = 230;

export function runReport(sources: readonly RunSource[]): VNode {
  const [{ run, archive }] = sources;
  const single = sources.length === 1;
  let room = MOST_DRAWN_TRIALS;
  const bodies = sources.map((source) => {
    const drawn = Math.min(room, source.run.trials.length);
    room -= drawn;
    return <RunBody key={source.run.id} source={source} drawn={drawn} titled={!single} />;
  });
  return (
    <ReportPage
      title={single ? runName(run) : run.label || `${counted(sources.length, 'run')} on ${run.rig}`}
      subtitle={`${single ? `${outcomeWords(run.status, run.trials.length)}. ` : ''}Made with Limber ${VERSION}.`}
    >
      {!single && (
        <Table
          columns={['Run', 'Target (m)', 'Outcome']}
          rows={sources.map(({ run }) => [run.id, pointWords(run.target), outcomeWords(run.status, run.trials.length)])}
        />
      )}
      {bodies}
      {archive && (
        <Section title="The archive">
          <Figures>{performanceFigure(archive)}</Figures>
          <p class="note">Archive {run.archive}</p>
        </Section>
      )}
    </ReportPage>
  );
}

function RunBody({ source, drawn, titled }: { source: RunSource; drawn: number; titled: boolean }): VNode {
  const { run, archive } = source;
  const last = run.trials.at(-1);
  const maps = drawn > 0 ? runMaps(source, range(drawn + 1)) : [];
  const overview = (
    <>
      <RunFacts run={run} />
      <Figures>
        <DistanceChart runs={[run]} width={372} height={346} />
        {archive && drawn > 0 && priorFigure(archive, run, SIDE)}
        {archive && drawn > 0 && last?.truth && truthFigure(archive, run, last.damage, SIDE)}
      </Figures>
    </>
  );
  const trials = (
    <>
      <Figures>
        {maps.map((map, after) => (
          <TrialFigure key={after} run={run} after={after} map={map} side={SIDE} />
        ))}
      </Figures>
      {drawn < run.trials.length && <p class="note">A report draws only its first {MOST_DRAWN_TRIALS} trials.</p>}
      <TrialTable trials={run.trials} />
      {run.refusals.length > 0 && (
        <Table
          columns={['After trial', 'The guard refused a move']}
          rows={run.refusals.map(({ afterTrial, reason }) => [afterTrial, reason])}
        />
      )}
    </>
  );
  return titled ? (
    <Section title={`Target ${pointWords(run.target)}: ${outcomeWords(run.status, run.trials.length)}`}>
      {overview}
      {trials}
    </Section>
  ) : (
    <>
      {overview}
      <Section title="Trial by trial">{trials}</Section>
    </>
  );
}

/** Writes one self-contained HTML file about one run or several. */
export function writeRunReport(path: string, sources: readonly RunSource[]): Promise<void> {
  return writeReport(path, runReport(sources));
}
