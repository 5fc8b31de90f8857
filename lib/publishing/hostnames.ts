export * from '../api/hostnames';
