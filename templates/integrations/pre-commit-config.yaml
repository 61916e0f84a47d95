# Copy this to .pre-commit-config.yaml, or add its hook to yours.
repos:
  - repo: local
    hooks:
      - id: stackstep
        name: stackstep check
        entry: stackstep check
        language: system
        # Any file can be an example's input, so check always runs, and finds the pages itself.
        always_run: true
        pass_filenames: false
