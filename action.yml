name: Tabloc
description: Check the translations in a pull request, or open one with what is new or changed.
branding:
  icon: globe
  color: blue

inputs:
  command:
    description: check or translate.
    required: true
  arguments:
    description: More options for that command, such as --prune. Quotes group words; no shell reads them.
    default: ""
  frozen:
    description: With check, also fail if a text is missing or outdated.
    default: "false"
  working-directory:
    description: The folder that holds tabloc.toml.
    default: "."
  branch:
    description: The pull request's branch. By default tabloc/BASE, followed by the folder if it is not the top.
    default: ""
  token:
    description: Pushes that branch, and opens the pull request.
    default: ${{ github.token }}
  plugins:
    description: Plug-ins to install, as pip requirements, one on each line.
    default: ""

outputs:
  pull-request:
    description: The address of the pull request, if one is open.
    value: ${{ steps.run.outputs.pull-request }}

# Inputs reach a step only through its environment, so that none is read as shell.
# Python's -P keeps the repository's own modules off the import path.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install Tabloc
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PLUGINS: ${{ inputs.plugins }}
      run: exec "$PYTHON" -P "$GITHUB_ACTION_PATH/tooling/action_install.py"

    # A cache cannot be changed, so each run saves a new one and restores the latest.
    - name: Restore what was paid for
      if: inputs.command == 'translate'
      uses: actions/cache/restore@v5
      with:
        path: ${{ inputs.working-directory }}/.tabloc
        key: tabloc-${{ github.run_id }}-${{ github.run_attempt }}-${{ github.job }}
        restore-keys: tabloc-

    - id: run
      name: Run Tabloc
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_FROZEN: ${{ inputs.frozen }}
        INPUT_BRANCH: ${{ inputs.branch }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: exec "$PYTHON" -P -m tabloc.hosts.github

    - name: Save what was paid for
      if: always() && inputs.command == 'translate'
      uses: actions/cache/save@v5
      with:
        path: ${{ inputs.working-directory }}/.tabloc
        key: tabloc-${{ github.run_id }}-${{ github.run_attempt }}-${{ github.job }}
