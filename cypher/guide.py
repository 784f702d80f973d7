def browser_files():
    return {}
