"""TypeScript: JavaScript, once esbuild has stripped the types."""
