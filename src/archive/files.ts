export { type ReadOptions, readArchive } from './read.ts';
export { archiveCsv, checkArchiveName, writeArchive } from './write.ts';
