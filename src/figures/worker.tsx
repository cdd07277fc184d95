import type { Point } from '../../base/plane.ts';
import { serveWorker } from '../../platform/workers.ts';
import type { CampaignResult } from '../api/campaigns.ts';
import type { ArchiveView, FigureFormat, MapData } from '../api/maps.ts';
import type { Run } from '../api/runs.ts';
import type { Archive } from '../archive/archive.ts';
import { CampaignChart } from '../plots/campaign-figures.tsx';
import { DistanceChart, TrialFigure } from '../plots/run-figures.tsx';
import { archiveFigure, priorLayer } from './archive-figures.tsx';
import { campaignReport } from './campaign-report.tsx';
import { performanceLayer } from './layer.ts';
import { renderFigure, renderReport } from './render.ts';
import { type RunSource, runMaps } from './run-maps.ts';
import { runReport } from './run-report.tsx';

/** Drawing takes long enough to delay a stop, so the service has it done here. */
const methods = {
  archiveMap: (archive: Archive, target?: Point): MapData => ({
    layer: target ? priorLayer(archive, target) : performanceLayer(archive),
  }),
  archiveFigure: (archive: Archive, view: ArchiveView, format: FigureFormat) =>
    renderFigure(archiveFigure(archive, view), format),

  runMap: (source: RunSource, after: number) => runMaps(source, [after])[0],
  trialFigure: (source: RunSource, after: number, format: FigureFormat) =>
    renderFigure(<TrialFigure run={source.run} after={after} map={runMaps(source, [after])[0]} />, format),
  distanceFigure: (run: Run, format: FigureFormat) => renderFigure(<DistanceChart runs={[run]} />, format),
  runReport: (source: RunSource) => renderReport(runReport([source])),

  /** A campaign comes as its JSON, which may be megabytes that the service's own thread need not parse. */
  campaignFigure: (json: string, format: FigureFormat) =>
    renderFigure(<CampaignChart campaign={JSON.parse(json) as CampaignResult} />, format),
  campaignReport: (json: string) => renderReport(campaignReport(JSON.parse(json))),
};

export type Illustrator = typeof methods;

serveWorker(methods);
