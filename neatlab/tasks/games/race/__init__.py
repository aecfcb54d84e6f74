"""In this game a car with rangefinders and limited grip races round an editable track."""
