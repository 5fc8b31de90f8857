export * from '../api/backends';
