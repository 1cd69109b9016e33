import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { root } from '../../scripts/process.mjs';
import { assertRunsReadme, newProject } from './installed.mjs';

test("installed from a git URL, the package builds itself and runs the README's query", async () => {
  const project = newProject();
  // A repository of the files as they are now, whether or not they have been committed.
  const repository = join(project.folder, 'rowrex.git');
  const git = (...args) => project.run('git', `--git-dir=${repository}`, `--work-tree=${root}`, ...args);
  await project.run('git', 'init', '--bare', repository);
  await git('add', '--all');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@example.org', 'commit', '--no-gpg-sign', '--message=Test');
  await project.run('npm', 'install', '--no-audit', `git+${pathToFileURL(repository)}`);
  await assertRunsReadme(project);
});
