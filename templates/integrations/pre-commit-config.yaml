# Copy this to .pre-commit-config.yaml, or add its hook to yours.
repos:
  - repo: local
    hooks:
      - id: stackstep
        name: stackstep check
        entry: stackstep check
        language: system
        # A changed example can make any page stale, so check finds the pages itself.
        pass_filenames: false
        files: '(?i)\.(md|markdown|mdx|html|svg|c|h|s|asm|lst|txt|pin)$'
