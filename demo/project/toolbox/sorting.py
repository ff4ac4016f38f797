def merge_sort(items: list[int]) -> list[int]:
    if len(items) < 2:
        return items
    left, right = merge_sort(items[::2]), merge_sort(items[1::2])
    merged, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        from_left = left[i] <= right[j]
        merged.append(left[i] if from_left else right[j])
        i, j = i + from_left, j + (not from_left)
    return merged + left[i:] + right[j:]
